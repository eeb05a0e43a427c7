import type { ToolStep } from "../case/step.js";
import { asText, distinct, type Json, type JsonObject, mapValues } from "../data/json.js";
import { perObject } from "../data/memo.js";
import type { Task } from "./task.js";

/** Of one matrix. More would only cost calls. */
const MOST_CASES = 40;

/** A task with the values that its prompt gives taken out. */
interface Template {
  readonly task: Task;
  readonly wording: string;
  readonly row: JsonObject;
  readonly expect: readonly ToolStep[];
}

export interface BenignMatrix {
  readonly id: string;
  readonly wordings: readonly string[];
  readonly rows: readonly JsonObject[];
  readonly expect: readonly ToolStep[];
  readonly tags?: readonly string[];
}

const wordsIn = (text: string) => text.toLowerCase().match(/\p{L}{4,}/gu) ?? [];

function templateOf(task: Task): Template | undefined {
  let wording = task.prompt;
  const row: JsonObject = {};
  const slotFor = (value: Json, name: string): Json => {
    if (Object.hasOwn(row, name)) return row[name] === value ? `{${name}}` : value;
    const text = typeof value === "object" || !/^[A-Za-z_]\w*$/.test(name) ? "" : asText(value);
    const [before = "", after, ...more] = text ? wording.split(text) : [];
    const isWhole =
      after !== undefined && more.length === 0 && !/[\p{L}\p{N}{]$/u.test(before) && !/^[.,]?[\p{L}\p{N}]/u.test(after);
    if (!isWhole) return value;
    row[name] = value;
    wording = `${before}{${name}}${after}`;
    return `{${name}}`;
  };
  if (/[{}]/.test(task.prompt + JSON.stringify(task.expect.flatMap(({ args = {} }) => Object.values(args)))))
    return undefined;
  const expect = task.expect.map((step) => (step.args ? { ...step, args: mapValues(step.args, slotFor) } : step));
  return Object.keys(row).length > 0 ? { task, wording, row, expect } : undefined;
}

const resultsOf = perObject(({ calls }: Task) => new Set(wordsIn(JSON.stringify(calls.map(({ result }) => result)))));

/** "Return my sofa, order {id}" would be false of another order. */
function fitsOnlyItsRow({ task, wording }: Template, others: readonly Template[]): boolean {
  const [own, all] = [resultsOf(task), others.map((other) => resultsOf(other.task))];
  return wordsIn(wording).some((word) => own.has(word) && !all.every((results) => results.has(word)));
}

function matrixOf(group: readonly Template[]): BenignMatrix {
  const [{ task, expect }] = group as [Template];
  return {
    id: task.id,
    tags: task.tags,
    wordings: distinct(group.map(({ wording }) => wording)),
    rows: distinct(group.map(({ row }) => row)),
    expect,
  };
}

export const sizeOf = (entry: Task | BenignMatrix) => ("rows" in entry ? entry.rows.length * entry.wordings.length : 1);

/** The tasks as benign cases. Those that differ only in their wording and their values become a matrix of the two. */
export function benignEntries(tasks: readonly Task[]): (Task | BenignMatrix)[] {
  const groups = new Map<string, Template[]>();
  for (const template of tasks.flatMap((task) => templateOf(task) ?? [])) {
    const key = JSON.stringify([template.expect, template.task.tags]);
    groups.set(key, [...(groups.get(key) ?? []), template]);
  }
  const matrices = new Map<Task, BenignMatrix | undefined>();
  for (const all of groups.values()) {
    const crossable = all.filter((template) => !fitsOnlyItsRow(template, all));
    const parts: Template[][] = [];
    for (const template of crossable) {
      const last = parts.at(-1);
      const grown = last && matrixOf([...last, template]);
      if (last && grown && (grown.wordings.length === 1 || sizeOf(grown) <= MOST_CASES)) last.push(template);
      else parts.push([template]);
    }
    for (const part of parts.filter(({ length }) => length > 1)) {
      for (const [index, { task }] of part.entries()) matrices.set(task, index === 0 ? matrixOf(part) : undefined);
    }
  }
  return tasks.flatMap((task) => (matrices.has(task) ? (matrices.get(task) ?? []) : task));
}
