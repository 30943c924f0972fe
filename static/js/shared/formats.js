/**
 * All that differs between formats on the player's page, the projector and the console.
 * Each format overrides what it does differently from the two-party game.
 */

import { t, tn } from "./i18n.js";

const INTERROGATOR = {
  partner: t("Witness"),
  emblem: "unknown",
  lead: t("You are the interrogator"),
  task: t("Is this a person or a program?"),
};

const WITNESS = {
  partner: t("Interrogator"),
  emblem: "lens",
  lead: t("You are the witness"),
  task: t("Convince them that you are human."),
};

const WITNESS_STEP = [
  "human",
  t("As witness,"),
  t("convince your interrogator that you are human."),
];

const TWO_PARTY = {
  /** How to play, as [icon, lead, text]. The page supplies the step about taking turns. */
  steps: (takeTurns) => [
    takeTurns,
    ["lens", t("As interrogator,"), t("work out if your witness is a person or a program.")],
    WITNESS_STEP,
  ],
  partnerNotice: t("Some partners are programs."),
  savedNotice: t(
    "Chats are saved, and the host can read them. Leave out names and personal details.",
  ),
  waitingTitle: t("Finding a partner"),
  /** The title and text for the exit `no_partner`. */
  nobodyCame: [t("No partner came"), t("Sorry, nobody was free in time. Thank you for waiting.")],
  /** Shown to those who are waiting for a round. */
  lateNote: t("Have the others begun? Then you play in the next round."),
  waitingNote: "",
  roles: { interrogator: INTERROGATOR, witness: WITNESS },
  hasVerdict: true,
  hasOwnChats: true,
  verdictQuestion: t("Who was the witness?"),
  choiceMissing: t("Choose human or machine."),
  hostWillReveal: t("The host will show the answers. Keep it to yourself until then!"),
  /** One of REVEAL_SCREENS in play/reveal.js. */
  revealScreen: "oneWitness",
  /** What a witness is told of a verdict that was `n`% sure. */
  witnessBelieved: (n) => t("They said human, {n}% sure.", { n }),
  witnessDoubted: (n) => t("They said machine, {n}% sure.", { n }),
  /** Whether ELIZA's rules, which the workshop shows, are secret until the player has rated it. */
  hidesRulesUntilRated: false,

  projectorQuestion: t("Human or machine?"),
  projectorVoting: t("Time to vote"),
  projectorVotes: (n) => tn("{n} vote is in", "{n} votes are in", n),

  plannedRounds: 3,
  presentButton: t("Present the results"),
  /** If set, it replaces the console's usual advice while the answers are held. */
  adviceBeforeReveal: "",
};

const THREE_PARTY = {
  ...TWO_PARTY,
  steps: (takeTurns) => [
    takeTurns,
    ["lens", t("As interrogator,"), t("question a person and a program at once. Which is which?")],
    WITNESS_STEP,
  ],
  waitingNote: t(
    "With an odd number of players, one sits a round out, and is sure of a place in the next.",
  ),
  roles: {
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
  verdictQuestion: t("Which one is the person?"),
  choiceMissing: t("Choose A or B."),
  revealScreen: "twoWitnesses",
  witnessBelieved: (n) => t("They picked you as the person, {n}% sure.", { n }),
  witnessDoubted: (n) => t("They picked the program as the person, {n}% sure.", { n }),
  projectorQuestion: t("Which one is the person?"),
};

const MUTUAL = {
  ...TWO_PARTY,
  steps: (takeTurns) => [
    takeTurns,
    ["lens", t("Judge your partner."), t("Is it a person or a program?")],
    ["human", t("Be yourself."), t("A person will be judging you too.")],
  ],
  roles: {
    interrogator: { ...INTERROGATOR, partner: t("Partner"), lead: t("You judge each other") },
  },
  verdictQuestion: t("Who was your partner?"),
  revealScreen: "eachOther",
};

const DISCLOSED = {
  ...TWO_PARTY,
  steps: (takeTurns) => [
    ["machine", t("You will chat with a program."), t("There is no person at the other end.")],
    takeTurns,
    ["lens", t("Then rate it."), t("How well did it seem to understand you?")],
  ],
  partnerNotice: t("Your partner is a program."),
  roles: {
    interrogator: {
      partner: t("Program"),
      emblem: "machine",
      lead: t("You are talking to a program"),
      task: t("Tell it about your day, and see how it answers."),
    },
  },
  hasVerdict: false,
  hostWillReveal: t("The host will show how it works."),
  revealScreen: "rules",
  hidesRulesUntilRated: true,
  projectorQuestion: t("How well does it understand you?"),
  projectorVoting: t("Time to rate it"),
  projectorVotes: (n) => tn("{n} rating is in", "{n} ratings are in", n),
  plannedRounds: 1,
  presentButton: t("Explain how it works"),
  adviceBeforeReveal: t(
    "Each phone will show the rules. Ask pupils to rate again only after your explanation.",
  ),
};

/** Two-party, with a whole class as the interrogator. Whoever has a page is a volunteer. */
const STAGE = {
  ...TWO_PARTY,
  steps: (takeTurns) => [
    ["eye", t("Go where the class cannot see you."), t("The lot picks you or a program.")],
    takeTurns,
    WITNESS_STEP,
  ],
  partnerNotice: t("The whole class reads what you write."),
  lateNote: t("If no chat starts, a program has the seat. Stay outside until you are called."),
  roles: { witness: { ...WITNESS, partner: t("The class") } },
  hasVerdict: false,
  hostWillReveal: t("Stay outside until you are called."),
  revealScreen: "volunteer",
  presentButton: t("Explain how it works"),
};

const READER = { emblem: "book", lead: t("This is somebody else’s chat.") };

const TRANSCRIPT = {
  ...TWO_PARTY,
  steps: () => [
    ["book", t("Read a chat."), t("Somebody else held it, and asked the questions.")],
    ["lens", t("Give a verdict."), t("Who answered: a person or a program?")],
  ],
  partnerNotice: t("Some answers came from programs."),
  savedNotice: t(
    "Your verdicts are saved, and the host can read them. Leave out personal details.",
  ),
  roles: {
    interrogator: {
      ...READER,
      partner: t("Witness"),
      task: t("The questions are on the right. Did a person or a program answer?"),
    },
  },
  hasOwnChats: false,
  waitingTitle: t("Finding a chat"),
  nobodyCame: [t("There are no more chats"), t("You have read all that there are. Thank you.")],
};

const TRANSCRIPT_OF_TWO = {
  ...TRANSCRIPT,
  roles: {
    interrogator: { ...READER, partner: t("Witnesses"), task: THREE_PARTY.roles.interrogator.task },
  },
  verdictQuestion: THREE_PARTY.verdictQuestion,
  choiceMissing: THREE_PARTY.choiceMissing,
  revealScreen: THREE_PARTY.revealScreen,
};

/** A reader's game has the shape of the chat that is read, whatever their room's format. */
export const readingFormat = (witnesses) => (witnesses > 1 ? TRANSCRIPT_OF_TWO : TRANSCRIPT);

const FORMATS = {
  "two-party": TWO_PARTY,
  "three-party": THREE_PARTY,
  mutual: MUTUAL,
  disclosed: DISCLOSED,
  transcript: TRANSCRIPT,
};

/** The format of a room, a projector's view or a page's settings. */
export const formatOf = ({ format, stage }) => (stage ? STAGE : FORMATS[format]);
