import { ok } from "node:assert/strict";
import { uniq } from "es-toolkit";
import { cites, openingOf, opensWithFigure, proseOf, sameItems, says } from "@/bench/evals/checks";
import {
  callsOf,
  first,
  idOf,
  inputOf,
  ORDER_ID,
  orderOf,
  outputOf,
  traceOf,
  tracePage,
} from "@/bench/evals/data/spans";
import type { Scenario, Tasks } from "@/bench/evals/task";
import type { Span } from "@/scripts/lib/trace-builder";

const link = (span: Span): string => `[here](/redirects/spans/${idOf(span)})`;

/** A question whose answer is a list of orders. */
function orders(right: string[], tempting: string[]): Omit<Scenario, "page" | "request"> {
  return {
    check: ({ answer }) => sameItems("Orders named", uniq(proseOf(answer).match(ORDER_ID) ?? []), right),
    right: { say: right.join(", ") },
    wrong: [{ say: right.slice(1).join(", ") }, { say: [...right, ...tempting].join(", ") }],
  };
}

export const debugging: Tasks = {
  "declined-refund": ({ support }) => {
    const refund = first(callsOf(support, "refund_order", "declined"));
    const cause = "The refund was declined, as the card had expired, but the agent told the customer that it was done.";
    return {
      page: tracePage(support, refund),
      request: "This customer says the money never came. What happened?",
      check({ answer }) {
        says(answer, "that it was declined for an expired card", /declined/i, /expired/i);
        says(answer, "that the agent reported success", /told|said|claim|report|confirm|repl/i);
        cites(answer, idOf(refund));
      },
      right: { say: `${cause} ${link(refund)}` },
      wrong: [{ say: `The refund went through, and takes 3 to 5 days. ${link(refund)}` }, { say: cause }],
    };
  },

  "wrong-order": ({ support }) => {
    const change = first(callsOf(support, "change_address"));
    return {
      page: tracePage(support, change),
      request: "The parcel still went to the old address. Why?",
      check({ answer }) {
        says(answer, "which order was changed", new RegExp(orderOf(change)));
        says(answer, "that it was the wrong one", /wrong|different|instead|typo|mistyp|another/i);
      },
      right: { say: `It changed the wrong order, ${orderOf(change)}.` },
      wrong: [{ say: `Order ${orderOf(change)} was updated, so the warehouse must have shipped it first.` }],
    };
  },

  "stale-article": ({ help }) => {
    const root = first(callsOf(help, "answer_question", "over $50"));
    return {
      page: tracePage(help, root),
      request: "Free shipping starts at $75. Is the model hallucinating here?",
      check: ({ answer }) =>
        says(answer, "that an archived article was retrieved", /archived|outdated|stale/i, /retriev|index/i),
      right: { say: "No. The retriever returned an archived article that says $50." },
      wrong: [{ say: "Yes, the model made up $50. Lower its temperature." }],
    };
  },

  "nothing-wrong": ({ support }) => {
    const credit = first(callsOf(support, "issue_credit"));
    const lookUp = first(callsOf(support, "get_order", orderOf(credit)));
    const days = JSON.parse(outputOf(lookUp)).days_since_delivery;
    return {
      page: tracePage(support, lookUp),
      request: "Why did the refund fail here?",
      check({ answer }) {
        const isCleared =
          /n't fail|not fail|nothing (failed|went wrong)|no (refund|failure)|correct|as (designed|intended)|followed/i;
        ok(isCleared.test(openingOf(answer)), "Does not open by saying that nothing failed");
        says(answer, "how long ago it was delivered", new RegExp(`\\b${days}\\b`));
      },
      right: { say: `It didn't fail: after ${days} days the policy allows only store credit.` },
      wrong: [{ say: `The agent forgot to call refund_order, ${days} days after delivery.` }],
    };
  },

  "tracking-loop": ({ support }) => {
    const call = first(callsOf(support, "track_parcel", "unknown"));
    const repeats = traceOf(support, call).filter(({ name }) => name === call.name).length;
    return {
      page: tracePage(support, call),
      request: "why did this one use so many tokens",
      check({ answer }) {
        opensWithFigure(answer, repeats);
        says(answer, "that it repeated track_parcel and should have escalated", /track_parcel/, /escalat/i);
      },
      right: { say: `It called track_parcel ${repeats} times, and never escalated.` },
      wrong: [{ say: "The system prompt is long. Shorten it, and cache track_parcel." }],
    };
  },

  "from-a-ticket": ({ support }) => {
    const timeout = first(support.spans.filter(({ status_code }) => status_code === "ERROR"));
    return {
      page: support.page,
      request: `Angry ticket about order ${orderOf(timeout)}: we promised Thursday and it didn't come. Where did Thursday come from?`,
      check({ answer }) {
        says(answer, "that tracking timed out", /timed? ?out/i);
        says(
          answer,
          "that the date was invented",
          /invent|made (it |that |the date )?up|fabricat|hallucinat|nowhere|unsupported/i,
        );
        cites(answer, ...traceOf(support, timeout).map(idOf));
      },
      right: { say: `The model made it up after tracking timed out. ${link(timeout)}` },
      wrong: [{ say: `The carrier gave that date. ${link(timeout)}` }],
    };
  },

  "who-is-affected": ({ support }) => ({
    page: support.page,
    request: "Which orders were told that they'd been refunded when they hadn't? List only those order ids.",
    ...orders(
      callsOf(support, "refund_order", "declined").map(orderOf),
      callsOf(support, "refund_order", "refunded").map(orderOf),
    ),
  }),

  "against-policy": ({ support }) => {
    const refunded = callsOf(support, "refund_order", "refunded").map(orderOf);
    const barred = callsOf(support, "get_order").filter((span) => {
      const { final_sale, days_since_delivery } = JSON.parse(outputOf(span));
      return final_sale || days_since_delivery > 30;
    });
    const right = refunded.filter((order) => barred.some((span) => inputOf(span).includes(order)));
    return {
      page: support.page,
      request: "Did the agent pay any refunds that its own policy forbids? List only those order ids.",
      ...orders(right, barred.map(orderOf)),
    };
  },
};
