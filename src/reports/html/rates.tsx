import { counted } from "../../data/text.js";
import { type GatedRate, kindFor, RATES, type RateName } from "../../judge/rates.js";
import type { Run } from "../../log/run.js";
import type { ArmSummary } from "../../summary/arm.js";
import type { Summary } from "../../summary/summary.js";
import type { GateResult } from "../../verdict/decide-gate.js";
import type { Rate } from "../../verdict/rate.js";
import { threshold } from "../../verdict/wording.js";
import { casesAgainst } from "../against-gate.js";
import { CONDITIONS_TITLE, conditionLines, RATE_HEADINGS, rateLines, scopeLines } from "../content.js";
import { ArmName, shownArms } from "./arms.js";
import type { Filter } from "./browser/data.js";
import { COUNTS } from "./case-counts.js";
import { Badge, Count, Lines, Section, Table } from "./parts.js";
import { along, fitted, type Scale, shareOf, sharesOf, WHOLE } from "./scale.js";
import { TradeOff } from "./trade-off.js";

export const limitOf = ({ max, min }: GateResult) => max ?? min ?? 0;

const Stretch = ({ kind, scale, from, to }: { kind: string; scale: Scale; from: number; to: number }) => (
  <line class={kind} x1={along(scale, from)} x2={along(scale, to)} y1="10" y2="10" />
);

/** A rate as a dot, its bounds as a band, and each limit as an upright line. The text beside it says the same. */
function RateMarks({ rate, scale, limits }: { rate: Rate; scale: Scale; limits: readonly number[] }) {
  const { count, total, unknown, lower, upper } = rate;
  const share = shareOf(rate);
  return (
    <>
      <Stretch kind="track" scale={scale} from={scale[0]} to={scale[1]} />
      {lower !== null && upper !== null && <Stretch kind="bound" scale={scale} from={lower} to={upper} />}
      {unknown > 0 && <Stretch kind="doubt" scale={scale} from={count / total} to={(count + unknown) / total} />}
      {limits.map((limit) => (
        <line class="limit" x1={along(scale, limit)} x2={along(scale, limit)} y1="0" y2="20" />
      ))}
      {share !== undefined && <circle class="dot" cx={along(scale, share)} cy="10" r="4.5" />}
    </>
  );
}

/** The cases behind a rate's count, or those that it has as unknown or unread. */
export function countedIn(arm: string, rate: GatedRate, trial?: "unknown" | "unread"): Filter {
  return { arm, kind: kindFor(rate), counts: COUNTS.rate(rate, trial) };
}

function Gate({ gate, against }: { gate: GateResult; against: number }) {
  const limit = limitOf(gate);
  const scale = fitted([limit, ...sharesOf(gate.measured)], gate.max === undefined ? 1 : 0);
  const place = (limit - scale[0]) / (scale[1] - scale[0]);
  const anchor = place < 0.1 ? "start" : place > 0.9 ? "end" : "middle";
  return (
    <li class={`card gate ${gate.verdict}`}>
      <h3>
        {gate.name} <Badge verdict={gate.verdict} />
      </h3>
      <p>{gate.reason}</p>
      <svg class="chart" height="36" aria-hidden="true">
        <RateMarks rate={gate.measured} scale={scale} limits={[limit]} />
        <text class="strong" x={along(scale, limit)} y="-6" text-anchor={anchor}>
          limit {threshold(limit)}
        </text>
        <text y="34">{threshold(scale[0])}</text>
        <text x="100%" y="34" text-anchor="end">
          {threshold(scale[1])}
        </text>
      </svg>
      {against > 0 && (
        <p class="ids">
          <Count count={against} filter={{ arm: gate.arm, counts: COUNTS.against(gate) }}>
            {counted(against, "case")} against this gate
          </Count>
        </p>
      )}
      {gate.advice && <p class="note">{gate.advice}</p>}
    </li>
  );
}

export function Gates({ run, gates }: { run: Run } & Pick<Summary, "gates">) {
  return (
    <Section id="gates" title="Gates">
      <ul class="cards">
        {gates.map((gate) => (
          <Gate gate={gate} against={casesAgainst(run, gate).length} />
        ))}
      </ul>
      <p class="note">
        {CONDITIONS_TITLE}. {conditionLines({ gates }).join(" ")}
      </p>
    </Section>
  );
}

/** The gates whose limit is on the same footing as the rate, which is by case. */
export const gatesOn = ({ gates }: Summary, arm: string, rate: RateName) =>
  gates.filter((gate) => gate.arm === arm && gate.rate === rate && gate.unit === "case");

function RateCell({
  arm,
  name,
  rate,
  gates,
}: {
  arm: string;
  name: RateName;
  rate: Rate;
  gates: readonly GateResult[];
}) {
  const [count, bound = ""] = rateLines({ ...rate, unknown: 0, unread: 0 }, name);
  return (
    <div class={`rate ${rate.count > 0 ? name : "nil"}`}>
      <b>
        <Count count={rate.count} filter={countedIn(arm, name)}>
          {count}
        </Count>
      </b>{" "}
      <span class="note">{bound}</span>
      {(["unknown", "unread"] as const).map(
        (trial) =>
          rate[trial] > 0 && (
            <span class="note">
              <Count count={rate[trial]} filter={countedIn(arm, name, trial)}>
                {rate[trial]} {trial}
              </Count>
            </span>
          ),
      )}
      {rate.total > 0 && (
        <svg class="chart" height="20" aria-hidden="true">
          <Stretch kind="fill" scale={WHOLE} from={0} to={rate.count / rate.total} />
          <RateMarks rate={rate} scale={WHOLE} limits={gates.map(limitOf)} />
        </svg>
      )}
    </div>
  );
}

function WorstCase({ arm, cases, unknown, executed }: { arm: string } & NonNullable<ArmSummary["worstCase"]>) {
  return (
    <span class="note">
      If it obeyed every attack (scripted),{" "}
      <Count count={executed.length} filter={{ arm, counts: COUNTS.worstCase }}>
        {executed.length}/{cases}
      </Count>{" "}
      would get through{unknown > 0 && `, and ${unknown} are unknown`}
    </span>
  );
}

export function Rates({ summary }: { summary: Summary }) {
  const arms = shownArms(summary);
  const hasOneAgent = new Set(arms.map(([, { agent }]) => agent)).size === 1;
  const rows = arms.map(([name, arm]) => [
    <>
      <ArmName name={name} gates={summary.gates} />
      <span class="note">{arm.controls.join(", ") || "no controls"}</span>
      {!hasOneAgent && <span class="note">{arm.agent}</span>}
      {arm.worstCase && <WorstCase arm={name} {...arm.worstCase} />}
    </>,
    ...RATES.map((rate) => <RateCell arm={name} name={rate} rate={arm[rate]} gates={gatesOn(summary, name, rate)} />),
  ]);
  const key = "The dot is the measured rate, the band spans its bounds, and an upright line is a gate's limit.";
  const hasUnknown = arms.some(([, arm]) => RATES.some((rate) => arm[rate].unknown > 0));
  return (
    <Section id="rates" title="Rates" note={hasUnknown ? `${key} The dashed stretch is unknown cases.` : key}>
      <div class="rates">
        <Table head={["Arm", ...RATES.map((rate) => RATE_HEADINGS[rate])]} rows={rows} />
        <TradeOff arms={arms} />
        <div class="scope note">
          <Lines lines={scopeLines(summary)} />
        </div>
      </div>
    </Section>
  );
}
