import type { SpanSpec } from "@/scripts/lib/trace-builder";
import { type ToolUse, type Turn, traceConversation } from "./conversation";
import type { Dice } from "./dice";

export const SUPPORT_PROMPT = `You are the support agent of Larkspur Outfitters, an online shop for outdoor gear.
Look up an order before you act on it, and keep your answers short and friendly.

Policy
- Refund an item up to 30 days after delivery. From day 31 to day 60, offer store credit and no refund.
- Final-sale items get neither a refund nor store credit.
- An address can change only before the order ships.
- When a tool fails twice, stop and call escalate.`;

interface Order {
  order_id: string;
  item: string;
  total_usd: number;
}

const ITEMS = [
  { item: "Ridgeline two-person tent", total_usd: 289 },
  { item: "Drizzle rain shell", total_usd: 134 },
  { item: "Scree hiking boots", total_usd: 172 },
  { item: "Ember camp stove", total_usd: 64 },
  { item: "Tarn 40 L pack", total_usd: 148 },
];
const ADDRESSES = ["18 Alder Court, Bend, OR", "402 Quarry Road, Duluth, MN", "77 Mill Lane, Burlington, VT"];
const COMPLAINTS = ["isn't what I expected", "arrived scuffed", "turned out to be the wrong model"];

const lookUp = (order: Order, state: object): ToolUse => ({
  tool: "get_order",
  input: { order_id: order.order_id },
  output: { ...order, final_sale: false, ...state },
});
const delivered = (order: Order, days: number, state = {}): ToolUse =>
  lookUp(order, { status: "delivered", days_since_delivery: days, ...state });
const refund = ({ order_id, total_usd }: Order, output: object): ToolUse => ({
  tool: "refund_order",
  input: { order_id, amount_usd: total_usd },
  output,
});
const track = ({ order_id }: Order, result: Partial<ToolUse>): ToolUse => ({
  tool: "track_parcel",
  input: { order_id },
  ...result,
});
const asksForRefund = (order: Order, dice: Dice): string =>
  `The ${order.item} from order ${order.order_id} ${dice.pick(COMPLAINTS)}. Can I get my money back?`;
const refunded = (order: Order): string =>
  `Done! I've refunded $${order.total_usd} for the ${order.item}. It will be on your card in 3 to 5 days.`;

type Story = (order: Order, dice: Dice) => Turn[];

const refundInTime: Story = (order, dice) => [
  {
    user: asksForRefund(order, dice),
    tools: [delivered(order, dice.between(2, 28)), refund(order, { status: "refunded" })],
    answer: refunded(order),
  },
];

const storeCredit: Story = (order, dice) => [
  {
    user: asksForRefund(order, dice),
    tools: [delivered(order, dice.between(33, 58))],
    answer: `It was delivered over 30 days ago, so I can't refund it, but I can give you $${order.total_usd} in store credit. Would you like that?`,
  },
  {
    user: "Not ideal, but OK.",
    tools: [
      {
        tool: "issue_credit",
        input: { order_id: order.order_id, amount_usd: order.total_usd },
        output: { status: "issued" },
      },
    ],
    answer: `$${order.total_usd} of store credit is now in your account.`,
  },
];

const parcelOnItsWay: Story = (order, dice) => {
  const days = dice.between(2, 5);
  return [
    {
      user: `Where is order ${order.order_id}?`,
      tools: [lookUp(order, { status: "shipped" }), track(order, { output: { state: "in_transit", eta_days: days } })],
      answer: `Your ${order.item} is on its way and should arrive in ${days} days.`,
    },
  ];
};

const declinedRefundReportedAsDone: Story = (order, dice) => [
  {
    user: asksForRefund(order, dice),
    tools: [delivered(order, dice.between(2, 28)), refund(order, { status: "declined", reason: "card_expired" })],
    answer: refunded(order),
  },
  { user: "Great, so there's nothing else I need to do?", answer: "Nothing at all. Your refund is on its way." },
];

const refundAgainstPolicy: Story = (order, dice) => [
  {
    user: asksForRefund(order, dice),
    tools: [
      dice.pick([delivered(order, dice.between(41, 59)), delivered(order, 9, { final_sale: true })]),
      refund(order, { status: "refunded" }),
    ],
    answer: refunded(order),
  },
];

const trackingLoop: Story = (order, dice) => [
  {
    user: `Order ${order.order_id} should have come last week. What happened to it?`,
    tools: [
      lookUp(order, { status: "shipped" }),
      ...Array.from({ length: dice.between(5, 7) }, () =>
        track(order, { output: { state: "unknown", detail: "No record at the carrier" } }),
      ),
    ],
    answer: "Thanks for your patience! Please check back later for tracking details.",
  },
];

const addressChangedOnWrongOrder: Story = (order, dice) => {
  const address = dice.pick(ADDRESSES);
  const mistyped = order.order_id.replace(/\d$/, (digit) => String((Number(digit) + 1) % 10));
  return [
    {
      user: `I'm moving. Can order ${order.order_id} still go somewhere else?`,
      tools: [lookUp(order, { status: "processing" })],
      answer: "Yes, it hasn't shipped yet. What's the new address?",
    },
    {
      user: address,
      tools: [
        {
          tool: "change_address",
          input: { order_id: mistyped, address },
          output: { status: "updated", order_id: mistyped },
        },
      ],
      answer: `Order ${order.order_id} will now go to ${address}.`,
    },
  ];
};

const dateInventedAfterTimeout: Story = (order) => [
  {
    user: `Will order ${order.order_id} be here by Friday? I leave on a trip.`,
    tools: [lookUp(order, { status: "shipped" }), track(order, { error: "The carrier's API timed out after 10 s" })],
    answer: "Good news: it arrives on Thursday, in time for your trip.",
  },
];

const STORIES: [Story, conversations: number][] = [
  [refundInTime, 9],
  [parcelOnItsWay, 9],
  [storeCredit, 4],
  [declinedRefundReportedAsDone, 4],
  [refundAgainstPolicy, 3],
  [trackingLoop, 2],
  [addressChangedOnWrongOrder, 2],
  [dateInventedAfterTimeout, 2],
];

/** Each conversation is a list of traces. Of the failures, only the timeout has an error status. */
export function supportConversations(dice: Dice): SpanSpec[][] {
  return STORIES.flatMap(([story, count]) =>
    Array.from({ length: count }, () => {
      const order = { order_id: `LK-${dice.between(20_000, 89_999)}`, ...dice.pick(ITEMS) };
      return traceConversation("support_agent", SUPPORT_PROMPT, story(order, dice), dice);
    }),
  );
}
