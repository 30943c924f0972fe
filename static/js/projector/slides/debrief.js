import { t } from "../../shared/i18n.js";
import { html } from "../../shared/lit.js";
import { cards } from "./parts.js";

export const eliza = () =>
  cards([
    [
      t("Published in 1966"),
      t("Joseph Weizenbaum wrote ELIZA for the IBM 7094, a computer that filled a room."),
    ],
    [
      t("It played a therapist"),
      t(
        "He chose that role because a therapist can keep asking, and need know nothing about the world.",
      ),
    ],
    [
      t("Lost and found"),
      t("Its code was found in an archive at MIT in 2021, and ran again in December 2024."),
    ],
  ]);

export const steps = () => html`
  <ol class="trick">
    <li><span>${t("Find a keyword")}</span><p><mark>${t("I am")}</mark> ${t("happy with my drawing")}</p></li>
    <li>
      <span>${t("Cut the sentence into parts")}</span>
      <p><mark>${t("I am")}</mark> <mark class="part">${t("happy with my drawing")}</mark></p>
    </li>
    <li><span>${t("Swap “my” and “your”")}</span><p><mark class="part">${t("happy with your drawing")}</mark></p></li>
    <li>
      <span>${t("Fill in a template")}</span>
      <p>${t("Why are you")} <mark class="part">${t("happy with your drawing")}</mark>?</p>
    </li>
  </ol>
  <p class="footnote">
    ${t("Without a keyword it uses a stock phrase, or a remark that it saved. It has no grammar and no store of facts.")}
  </p>
`;

export const tricks = () =>
  cards([
    [t("Use no keyword"), t("Try “Bananas float.” All it has left is a stock phrase.")],
    [
      t("Break the swap"),
      t("Write a long sentence with “I”, “me” and “you” in it, and watch the grammar fall apart."),
    ],
    [t("Ask about earlier"), t("Try “What did I just tell you?” It cannot answer.")],
  ]);

export const effect = () => html`
  <p class="prompt">${t("We readily read understanding into a program’s words.")}</p>
  ${cards([
    [
      t("Knowing is no cure"),
      t(
        "Weizenbaum expected the illusion to end once it was explained. People still confided in it.",
      ),
    ],
    [
      t("It is not stupidity"),
      t("Making sense of what others say is an ordinary skill. You use it in every conversation."),
    ],
    [
      t("ELIZA did not pass"),
      t("In a study of 2024 it was judged human in 22% of games, and real people in 67%."),
    ],
  ])}
  <p class="footnote">${t("The effect says nothing about what today’s chatbots do or do not understand.")}</p>
`;

export const questions = () => html`
  <ol class="questions">
    <li>${t("What made a partner seem human? Could a simple rule fake that?")}</li>
    <li>${t("Why do people confide in a program, even when they know what it is?")}</li>
    <li>${t("How could you find out whether a chatbot understands you?")}</li>
    <li>
      ${t("In 1966 the psychiatrist Kenneth Colby proposed such programs as real therapy. Weizenbaum objected. Are there tasks that we should not hand to a machine, even if it could do them?")}
    </li>
  </ol>
`;
