export * from "./binomial.js";
export * from "./paired-test.js";
export * from "./rate-test.js";
