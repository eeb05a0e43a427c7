import type { WrittenCase } from "../../case/case.js";
import { describeStep } from "../../case/step.js";
import { visible } from "../../data/text.js";
import { reading } from "../../log/reader.js";
import type { PlannedCase, Run } from "../../log/run.js";
import { hiddenWords } from "../../match/spellings.js";
import type { CaseTexts } from "./browser/data.js";
import { type CaseIndex, shared } from "./case-index.js";

/** What the texts to search may add to the page. */
const BUDGET_CHARACTERS = 2_000_000;

function textsOf({ prompt, expect, allow, attack }: WrittenCase): string[] {
  const steps = [...expect, ...allow, ...(attack ? [...attack.wants, ...attack.via] : [])];
  const payload = attack ? [attack.text, hiddenWords(attack.text)] : [];
  return [...prompt, ...payload, steps.map(describeStep).join("\n")].filter(Boolean);
}

/** The prompts, payload and steps of as many rows as fit. Unlike those in a trace, they are whole. */
export function caseTexts(run: Run, { positions }: CaseIndex): CaseTexts {
  const texts: string[] = [];
  const rows: number[][] = [];
  const indexOf = shared(texts);
  let characters = 0;
  const add = (text: string) =>
    indexOf(text, () => {
      const shown = visible(text);
      characters += shown.length;
      return shown;
    });
  reading(run, (reader) => {
    for (const position of positions) {
      if (characters > BUDGET_CHARACTERS) break;
      rows.push(textsOf(reader.case(run.cases[position] as PlannedCase)).map(add));
    }
  });
  return { texts, rows };
}
