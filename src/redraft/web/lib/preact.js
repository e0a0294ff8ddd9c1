export * from "../vendor/standalone.module.js";
