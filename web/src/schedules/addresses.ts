import { placeAddress } from "../browser/routing";

export const scheduleAddress = (schedule: string): string => placeAddress("schedules", { schedule });

export const editAddress = (edit: string): string => placeAddress("schedules", { edit });

/** Each origin, such as an example or a run, has a draft of its own, so that none overwrites another. */
export const addAddress = (origin = "blank"): string => placeAddress("schedules", { add: origin });
