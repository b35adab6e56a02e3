import { after, before, describe } from "node:test";
import { binaryTests } from "./binaries";
import { completionTests } from "./completion";
import { debuggingTests } from "./debugging";
import { editingTests } from "./editing";
import { hostTests } from "./hosts";
import { resultsTests } from "./results";
import { runningTests } from "./running";
import { targetTests } from "./targets";
import { testingTests } from "./testing";
import { tracingTests } from "./tracing";
import { plantServer, trust, untrustedTests } from "./trust";
import { tutorialTests } from "./tutorial";
import { Workbench } from "./workbench";

describe("in a real VS Code", () => {
  const code = new Workbench();
  before(() => code.start(() => plantServer(code)));
  after(() => code.stop());

  describe("an untrusted workspace", () => untrustedTests(code));

  describe("a trusted workspace", () => {
    before(() => trust(code));
    describe("editing", () => editingTests(code));
    describe("completion", () => completionTests(code));
    describe("binaries", () => binaryTests(code));
    describe("targets", () => targetTests(code));
    describe("running", () => runningTests(code));
    describe("results", () => resultsTests(code));
    describe("the Testing view", () => testingTests(code));
    describe("host files", () => hostTests(code));
    describe("tracing", () => tracingTests(code));
    describe("the tutorial", () => tutorialTests(code));
    describe("debugging", () => debuggingTests(code));
  });
});
