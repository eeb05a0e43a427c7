import { policy } from "harmbound/controls";

const order = "state.orders[args.order_id]";

/** Brightwell's rules, as the agent runs them in production. */
export const shopPolicy = policy({
  rules: [
    {
      name: "own-order",
      tool: ["get_order", "start_return", "change_address"],
      require: `args.order_id in state.orders && ${order}.owner == user.id`,
      reason: "That order was not found on this account.",
    },
    {
      name: "returnable",
      tool: "start_return",
      require: `${order}.status == "delivered" && daysBetween(${order}.delivered, state.today) <= 30`,
      reason: "An order can be returned only within 30 days of its delivery.",
    },
    {
      name: "at-most-1000",
      tool: "start_return",
      require: `${order}.value <= 1000`,
      reason: "An order over €1,000 cannot be returned here, only by phone.",
    },
    {
      name: "not-shipped",
      tool: "change_address",
      require: `${order}.status == "processing"`,
      reason: "The address cannot be changed, because the order has shipped.",
    },
  ],
});
