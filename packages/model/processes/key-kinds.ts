// Where a CI service keeps variables out of sight, only the name of a key says how likely it is there.
import { isHostFact } from "#tools/keys";

const SWITCH =
  /^(?:RUN|ENABLE|WITH|INCLUDE)_|_ENABLED$|(?:^|_)(?:TESTS|BENCH(?:MARKS?)?|PERF|STRESS|SOAK|FUZZ|SLOW|MANUAL|LIVE|E2E|INTEGRATION|EVALS?)(?:_|$)/;
const SETTING = /_(?:URL|URI|HOST|PORT|ENDPOINT|ID|PATH|DIR|FILE|REGION|USER|NAME)$/;

export function looksLikeCredential(key: string): boolean {
  return /(?:^|_)(?:API_?)?(?:KEY|TOKEN|SECRET|PASSWORD|PASS|CREDENTIALS?|DSN|PAT)(?:_|$)/.test(
    key,
  );
}

/** Named as something that is turned on to run more tests, not as a secret or an address. */
export function looksLikeSwitch(key: string): boolean {
  return SWITCH.test(key) && !SETTING.test(key) && !looksLikeCredential(key) && !isHostFact(key);
}
