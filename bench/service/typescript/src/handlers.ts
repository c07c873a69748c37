import { randomUUID } from "node:crypto";
import { bestQuote, CarrierError, trackParcel } from "./carrier.js";
import type { Item, Order, OrderRepository } from "./repository.js";

export interface Request {
  user?: { id: string; role: "customer" | "admin" };
  params: { id?: string };
  body: { items?: Item[]; postcode?: string; express?: boolean };
}

export interface Reply {
  status: number;
  body: unknown;
}

export interface Dependencies {
  orders: OrderRepository;
  catalog: { lookup(sku: string): Promise<{ cents: number; grams: number; stock: number } | null> };
  events: { publish(topic: string, payload: object): Promise<void> };
  logger: Pick<Console, "error">;
}

const FREE_SHIPPING_CENTS = 5000;
const CANCEL_WINDOW_MS = 60 * 60 * 1000;

const refuse = (status: number, error: string): Reply => ({ status, body: { error } });

export function createOrderHandlers({ orders, catalog, events, logger }: Dependencies) {
  async function ownOrder({ user, params }: Request): Promise<Order | undefined> {
    const order = params.id ? await orders.find(params.id) : undefined;
    return order && (user?.role === "admin" || user?.id === order.userId) ? order : undefined;
  }

  return {
    async place({ user, body: { items, postcode, express } }: Request): Promise<Reply> {
      if (!user) {
        return refuse(401, "sign in first");
      }
      if (!items?.length || !postcode) {
        return refuse(400, "items and a postcode are required");
      }
      let totalCents = 0;
      let weightGrams = 0;
      for (const { sku, quantity } of items) {
        const product = await catalog.lookup(sku);
        if (!product || product.stock < quantity) {
          return refuse(409, `${sku} is not available`);
        }
        totalCents += product.cents * quantity;
        weightGrams += product.grams * quantity;
      }
      if (express || totalCents < FREE_SHIPPING_CENTS) {
        try {
          totalCents += (await bestQuote({ weightGrams, postcode, express })).cents;
        } catch (error) {
          if (error instanceof CarrierError && error.status === 422) {
            return refuse(422, error.message);
          }
          logger.error("shipping quote failed", error);
          return refuse(503, "shipping is unavailable");
        }
      }
      const id = randomUUID();
      await orders.insert({ id, userId: user.id, items, status: "placed", totalCents, placedAt: new Date() });
      await events.publish("order.placed", { id, totalCents });
      return { status: 201, body: { id, totalCents } };
    },

    async show(request: Request): Promise<Reply> {
      const order = await ownOrder(request);
      if (!order) {
        return refuse(404, "no such order");
      }
      const parcel = order.trackingCode ? await trackParcel(order.trackingCode) : null;
      return { status: 200, body: { id: order.id, status: order.status, parcel } };
    },

    async cancel(request: Request): Promise<Reply> {
      const order = await ownOrder(request);
      if (!order) {
        return refuse(404, "no such order");
      }
      if (order.status !== "placed" || Date.now() - order.placedAt.getTime() > CANCEL_WINDOW_MS) {
        return refuse(409, "it is too late to cancel");
      }
      await orders.setStatus(order.id, "cancelled");
      await events.publish("order.cancelled", { id: order.id });
      return { status: 204, body: null };
    },
  };
}
