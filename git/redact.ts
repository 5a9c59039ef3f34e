/** Keeps passwords and tokens out of everything that is returned. */
import { Buffer } from "node:buffer";

const MASK = "***";
const URL_TAIL = /(?<=[a-z0-9]:\/\/)\S+/gi;
const SECRET_PARAMETER =
  /([?&;][\w.-]{0,40}(?:token|key|secret|pass|pwd|auth(?!ors?[=_.-])|sig|credential)[\w.-]{0,40}=)([^\s&'"]+)/gi;
const SECRET_HEADER = /\b((?:authorization|private-token): *(basic |bearer |token )?)(\S+)/gi;
/** What follows "authorization:" in a sentence or a type, rather than in a header. */
const PLAIN_WORD = /^[A-Z]?[a-z]{1,15}[.,;]?$/;
/** Its lengths are bounded because a match may start again at every quote inside another. */
const SCP_PASSWORD = /(?<=^|[\s'"])([\w.-]+:)([^\s/@]{1,256})(?=@[\w.-]{1,255}:)/g;

/** The `user:password` of a URL without its scheme. Users leave `@` and `/` unescaped in it. */
function userInfoOf(tail: string): string {
  const authority = tail.split("/", 1)[0]!;
  // After a colon, only a port and a path such as "/@scope" is sure to be no password.
  const open = /^[^[:]*:/.test(authority) && !/^[^@:]*:\d+\/(?:[^@]*\/)?@[^@]*$/.test(tail);
  const end = (open ? tail : authority).lastIndexOf("@");
  return tail.slice(0, Math.max(end, 0));
}

/** Masks the credentials in every URL and header of `text`, and each of `secrets`. */
export function redact(text: string, secrets: readonly string[] = []): string {
  const masked = text
    .replace(URL_TAIL, (tail, offset: number) => {
      const userInfo = userInfoOf(tail);
      // Over HTTP a lone user name is often a token. Over ssh it is an account, such as "git".
      const account = !userInfo.includes(":") && text.endsWith("ssh://", offset);
      return userInfo === "" || account ? tail : MASK + tail.slice(userInfo.length);
    })
    .replace(SCP_PASSWORD, `$1${MASK}`)
    .replace(SECRET_PARAMETER, `$1${MASK}`)
    .replace(
      SECRET_HEADER,
      (whole, start: string, scheme: string | undefined, value: string) =>
        !scheme && PLAIN_WORD.test(value) ? whole : start + MASK,
    );
  return secrets.reduce((result, secret) => result.replaceAll(secret, MASK), masked);
}

/** Masks the credentials of text known to be one URL, which may then hold spaces too. */
export function redactUrl(url: string): string {
  return url.includes("://") ? redact(url.replace(/\s/g, "%20")) : redact(url);
}

/** The secrets of a URL, in the spellings in which git, curl or a server may repeat them. */
export function secretsOf(url: string): string[] {
  const userInfo = /^ssh:\/\/[^:]*@/.test(url) ? "" : userInfoOf(url.split("://")[1] ?? "");
  const password = /:(.*)/s.exec(userInfo)?.[1] ?? "";
  const user = userInfo.split(":", 1)[0]!;
  const parameters = [...url.matchAll(SECRET_PARAMETER)].map((match) => match[2]!);
  return [
    Buffer.from(decode(userInfo)).toString("base64"),
    password,
    decode(password),
    // Git takes what follows an unescaped "@" for the host, and names it in its errors.
    ...password.split(/[@/\s]/),
    // A user name this long is a token.
    user.length >= 16 ? user : "",
    ...parameters,
  ].filter((secret) => secret.length >= 4);
}

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
