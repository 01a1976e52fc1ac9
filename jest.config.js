module.exports = {
  roots: ["<rootDir>/test"],
  testPathIgnorePatterns: ["/test/release/"],
  transform: { "\\.ts$": ["@swc/jest", { jsc: { target: "es2022" } }] },
  // Tests run real models on every core, so two at once would only slow each other.
  maxWorkers: 1,
  testTimeout: 180_000,
};
