import type { VNode } from "preact";
import { shorten } from "../../data/text.js";
import type { Run } from "../../log/run.js";
import type { Summary } from "../../summary/summary.js";
import { canResume, headline, subtitle, timeText, untestedNotice } from "../content.js";
import { caseList } from "./cases.js";
import { ComparisonView } from "./comparison.js";
import { Ablation, Controls, Cost, Flags, hasFlags, Unknown } from "./findings.js";
import { HeatMaps, hasHeatMap } from "./heat-map.js";
import { page } from "./page.js";
import { Masthead, VerdictBanner } from "./parts.js";
import { Gates, Rates } from "./rates.js";

/** `report.html`: one file that needs no server and no network. */
export function reportHtml(run: Run, summary: Summary): string[] {
  const { suite, reason, detail, gates, comparison, ablation, arms } = summary;
  const verdict = headline(summary);
  const cases = caseList(run, comparison);
  const notice = untestedNotice(summary);
  const hasCases = run.cases.length > 0;
  // A section's id is its name in lower case.
  const sections = Object.entries<VNode | false | undefined>({
    Gates: gates.length > 0 && <Gates run={run} gates={gates} />,
    Comparison: comparison && <ComparisonView comparison={comparison} gates={gates} />,
    Rates: <Rates summary={summary} />,
    Unknown: Object.values(arms).some(({ unknown }) => unknown.length > 0) && <Unknown arms={arms} gates={gates} />,
    Review: hasFlags(summary) && <Flags summary={summary} />,
    Attacks: hasHeatMap(cases.index) && <HeatMaps index={cases.index} />,
    Controls: hasCases && <Controls summary={summary} />,
    Ablation: ablation && <Ablation results={ablation} arms={arms} />,
    Cost: <Cost summary={summary} />,
    Cases: cases.section,
  }).filter(([, section]) => section);
  return page(
    `${verdict}: ${suite}`,
    <main>
      <nav aria-label="Sections">
        {sections.map(([name]) => (
          <a href={`#${name.toLowerCase()}`}>{name}</a>
        ))}
      </nav>
      <Masthead kind="report" title={suite}>
        {subtitle(summary)} · {timeText(summary.startedAt)}
      </Masthead>
      <VerdictBanner verdict={verdict} reason={reason}>
        {detail && <p class="detail">{shorten(detail, 2000)}</p>}
        {canResume(summary) && (
          <p class="detail">The run did not finish. To go on, run the suite with --resume and this run's folder.</p>
        )}
      </VerdictBanner>
      {notice && <p class="notice">{notice}</p>}
      {sections.map(([, section]) => section)}
    </main>,
    cases.data,
  );
}
