import type { FailureCode } from "../service/Failure";

/** The failures that installing this version over there puts right. */
export const INSTALLABLE: FailureCode[] = ["not_installed", "machine_too_old"];
