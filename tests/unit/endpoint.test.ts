import { expect, test } from "vitest";
import { parseEndpoint } from "@/phoenix/endpoint";

test.for([
  ["", "http://localhost:6006"],
  [" HTTP://LocalHost:6006/ ", "http://localhost:6006"],
  ["localhost:6006", "http://localhost:6006"],
  ["10.0.0.5/phoenix//", "http://10.0.0.5/phoenix"],
  ["phoenix.example.com", "https://phoenix.example.com"],
  ["https://example.com/s/team/v1/traces", "https://example.com/s/team"],
  ["https://example.com/graphql?x=1", "https://example.com"],
])("the endpoint %j means %s", ([typed, baseUrl]) => {
  expect(parseEndpoint(typed)).toBe(baseUrl);
});

test("an endpoint that is no web address, or holds a login, is refused without showing the login", () => {
  expect(() => parseEndpoint("ftp://example.com")).toThrow("not a web address");
  expect(() => parseEndpoint("my phoenix")).toThrow("not a web address");
  expect(() => parseEndpoint("https://me:hunter2@example.com")).toThrow(/^The endpoint holds a login[^2]*$/);
});
