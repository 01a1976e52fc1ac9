module.exports = {
  ...require("../../jest.config"),
  rootDir: "../..",
  roots: ["<rootDir>/test/release"],
  testPathIgnorePatterns: [],
  globalSetup: "<rootDir>/test/release/support/scratch.js",
  // Whichever test comes first compiles every CPU variant.
  testTimeout: 3_600_000,
};
