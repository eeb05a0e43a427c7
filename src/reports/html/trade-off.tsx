import { shorten } from "../../data/text.js";
import type { ArmSummary } from "../../summary/arm.js";
import { countText, threshold } from "../../summary/wording.js";
import { RATE_HEADINGS, some } from "../content.js";
import { along, fitted, type Scale, shareOf, sharesOf, up } from "./scale.js";

const PLOT_HEIGHT = 150;
const LABEL_HEIGHT = 14;

const ticksOf = ([from, to]: Scale) => [from, (from + to) / 2, to];

/** Level lines with their shares, for a chart that leaves a margin on its left. */
export function Levels({ scale }: { scale: Scale }) {
  return (
    <>
      {ticksOf(scale).map((tick) => (
        <>
          <line class="grid" x2="100%" y1={up(scale, tick)} y2={up(scale, tick)} />
          <text x="-10" y={up(scale, tick)} dy="4" text-anchor="end">
            {threshold(tick)}
          </text>
        </>
      ))}
    </>
  );
}

/** Arms with the same two counts share a point. */
function pointsOf(arms: readonly (readonly [string, ArmSummary])[]) {
  const points = new Map<string, { names: string[]; arm: ArmSummary; harm: number; done: number }>();
  for (const [name, arm] of arms) {
    const [harm, done] = [shareOf(arm.executed), shareOf(arm.completed)];
    if (harm === undefined || done === undefined) continue;
    const key = JSON.stringify([arm.executed, arm.completed]);
    points.set(key, { names: [...(points.get(key)?.names ?? []), name], arm, harm, done });
  }
  return [...points.values()].sort((a, b) => b.done - a.done);
}

/** Harm against completion. It needs results of both attack and benign cases. */
export function TradeOff({ arms }: { arms: readonly (readonly [string, ArmSummary])[] }) {
  const points = pointsOf(arms);
  if (points.length === 0) return null;
  const x = fitted(
    points.flatMap(({ arm }) => sharesOf(arm.executed)),
    0,
  );
  const y = fitted([0.92, ...points.flatMap(({ arm }) => sharesOf(arm.completed))], 1);
  // Each half of the plot stacks its labels downwards, so that none covers another.
  const lowest = { start: 0, end: 0 };
  const labelled = points.map((point) => {
    const anchor = point.harm > x[1] / 2 ? ("end" as const) : ("start" as const);
    const level = ((1 - point.done) / (1 - y[0])) * PLOT_HEIGHT;
    lowest[anchor] = Math.max(level + 18, lowest[anchor] + LABEL_HEIGHT);
    return { ...point, anchor, level, labelLevel: lowest[anchor] };
  });
  return (
    <figure class="card trade-off">
      <figcaption>
        <b>Harm against completion</b> <span class="note">Top left is best.</span>
      </figcaption>
      <p class="axis">{RATE_HEADINGS.completed}</p>
      <svg
        class="chart plot"
        height={PLOT_HEIGHT}
        role="img"
        aria-label="Harm executed against tasks completed, by arm"
      >
        <Levels scale={y} />
        {ticksOf(x).map((tick) => (
          <text x={along(x, tick)} y="100%" dy="18" text-anchor="middle">
            {threshold(tick)}
          </text>
        ))}
        {labelled.map(({ names, arm: { executed, completed }, harm, done, anchor, level, labelLevel }) => {
          const at = along(x, harm);
          return (
            <g>
              <title>{`${names.join(", ")}: harm ${countText(executed)}, completed ${countText(completed)}`}</title>
              {executed.lower !== null && executed.upper !== null && (
                <line class="bound" x1={along(x, executed.lower)} x2={along(x, executed.upper)} y1={level} y2={level} />
              )}
              {completed.lower !== null && completed.upper !== null && (
                <line class="bound" x1={at} x2={at} y1={up(y, completed.lower)} y2={up(y, completed.upper)} />
              )}
              <circle class="dot" cx={at} cy={up(y, done)} r="4.5" />
              {labelLevel < PLOT_HEIGHT + 6 && (
                <text class="strong" x={at} dx={anchor === "end" ? -7 : 7} y={labelLevel} text-anchor={anchor}>
                  {shorten(some(names, 2), 20)}
                </text>
              )}
            </g>
          );
        })}
      </svg>
      <p class="axis end">{RATE_HEADINGS.executed}</p>
    </figure>
  );
}
