/** What each part in each format is told. */

import { t } from "../../shared/i18n.js";
import { settings } from "../state.js";

const WITNESS = {
  partner: t("Interrogator"),
  emblem: "lens",
  lead: t("You are the witness"),
  task: t("Convince them that you are human."),
};

const INTERROGATOR = {
  partner: t("Witness"),
  emblem: "unknown",
  lead: t("You are the interrogator"),
  task: t("Is this a person or a program?"),
};

const PARTS = {
  "two-party": { interrogator: INTERROGATOR, witness: WITNESS },
  "three-party": {
    interrogator: {
      ...INTERROGATOR,
      partner: t("Witnesses"),
      task: t("One of A and B is a person, and the other a program."),
    },
    witness: {
      ...WITNESS,
      task: t("Convince them that you are human. A program is trying to do the same."),
    },
  },
  mutual: {
    interrogator: { ...INTERROGATOR, partner: t("Partner"), lead: t("You judge each other") },
  },
  disclosed: {
    interrogator: {
      partner: t("Program"),
      emblem: "machine",
      lead: t("You are talking to a program"),
      task: t("Tell it about your day, and see how it answers."),
    },
  },
};

export const partOf = (view) => PARTS[settings.format][view.role];
