import { ruleBreaks } from "../lib/breaks/rules";
import { CASES, runCase } from "./support/cases";
import { fit, randomBreaks } from "./support/rules";

describe.each([
  ["rules", ruleBreaks, CASES],
  ["random strengths", randomBreaks, CASES.filter(({ huge }) => !huge)],
])("with %s", (_, score, cases) => {
  test.each(cases)("$kind", (row) => runCase(row, async (text, options) => fit(text, options, score)));
});
