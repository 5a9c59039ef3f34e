import assert from "node:assert/strict";
import { test } from "node:test";
import { redact, redactUrl, secretsOf } from "./redact.ts";

test("redact() masks every way of writing a credential in a URL", () => {
  for (
    const [url, expected] of [
      ["https://me:s3cret@host/r.git", "https://***@host/r.git"],
      ["https://s3cret@host/r.git", "https://***@host/r.git"],
      ["https://s3cret:x-oauth-basic@host:8443/r", "https://***@host:8443/r"],
      ["https://me:s3@cret@host/r", "https://***@host/r"],
      ["https://me:s3/cret@host/r", "https://***@host/r"],
      ["https://me:12/s3cret@host/r", "https://***@host/r"],
      ["https://me@mail.org:s3/c@ret@host/r", "https://***@host/r"],
      ["ssh://me:s3cret@host/r", "ssh://***@host/r"],
      ["me:s3cret@host:r.git", "me:***@host:r.git"],
      ["helper::https://me:s3cret@host/r", "helper::https://***@host/r"],
      ["https://host/r?private_token=s3cret&x=1", "https://host/r?private_token=***&x=1"],
      ["https://host/r?authorization=s3cret", "https://host/r?authorization=***"],
      ["PRIVATE-TOKEN: s3cret", "PRIVATE-TOKEN: ***"],
      ["Authorization: Bearer secret", "Authorization: Bearer ***"],
      ["Authorization: Bearer s3cret", "Authorization: Bearer ***"],
    ]
  ) assert.equal(redact(`see '${url}' now`).replace(/^see '|'? now$/g, ""), expected);
  assert.equal(redactUrl("https://me:s3 cret@host/r"), "https://***@host/r");
});

test("redact() leaves URLs without credentials alone", () => {
  for (
    const url of [
      "git@host:r.git",
      "ssh://git@host:22/r.git",
      "https://host/@scope/r",
      "https://host:8443/@scope/r",
      "file:///home/me@work/r",
      "https://host/compare/a...b?expand=1",
      "https://host/commits?author=me",
      "authorization: reject expired tokens",
    ]
  ) assert.equal(redact(url), url);
});

test("secretsOf() finds a password that is repeated without its URL", () => {
  const secrets = secretsOf("https://me:first%21@second@host/r");
  assert.equal(redact("Could not resolve second@host", secrets), "Could not resolve ***@host");
  assert.equal(redact("bad password first!@second", secrets), "bad password ***");
  assert.equal(redact("alice/topic", secretsOf("https://alice@host/r")), "alice/topic");
  assert.deepEqual(secretsOf("ssh://builder@host/r"), []);
});

test("redact() takes linear time on long text", () => {
  for (const piece of ["a", "a:", "?key", "a://", " a:b", "@", "a://b:", "'a:"]) {
    assert.ok(redact(piece.repeat(200_000)).length > 0);
  }
});
