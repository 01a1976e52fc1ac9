// Real weights are downloaded once, into the checkout rather than the user's own cache.
process.env.SEAMLINE_CACHE ??= require("node:path").join(__dirname, ".cache", "seamline");

module.exports = {
  roots: ["<rootDir>/test"],
  testPathIgnorePatterns: ["/test/release/"],
  transform: { "\\.ts$": ["@swc/jest", { jsc: { target: "es2022" } }] },
  // Tests run real models on every core, so two at once would only slow each other.
  maxWorkers: 1,
  testTimeout: 180_000,
};
