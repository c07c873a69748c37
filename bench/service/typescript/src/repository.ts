import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";

export interface Item {
  sku: string;
  quantity: number;
}

export interface Order {
  id: string;
  userId: string;
  items: Item[];
  status: "placed" | "shipped" | "cancelled";
  totalCents: number;
  placedAt: Date;
  trackingCode?: string;
}

export interface Database {
  query<Row>(sql: string, values: unknown[]): Promise<{ rows: Row[]; rowCount: number }>;
}

interface OrderRow {
  id: string;
  user_id: string;
  items: string;
  status: Order["status"];
  total_cents: number;
  placed_at: string;
  tracking_code: string | null;
}

function toOrder(row: OrderRow): Order {
  return {
    id: row.id,
    userId: row.user_id,
    items: JSON.parse(row.items),
    status: row.status,
    totalCents: row.total_cents,
    placedAt: new Date(row.placed_at),
    trackingCode: row.tracking_code ?? undefined,
  };
}

export class OrderRepository {
  constructor(private readonly db: Database) {}

  async find(id: string): Promise<Order | undefined> {
    const { rows } = await this.db.query<OrderRow>("select * from orders where id = $1", [id]);
    return rows.length > 0 ? toOrder(rows[0]) : undefined;
  }

  async insert(order: Order): Promise<void> {
    const values = [order.id, order.userId, JSON.stringify(order.items), order.totalCents, order.placedAt];
    await this.db.query("insert into orders values ($1, $2, $3, 'placed', $4, $5)", values);
  }

  async setStatus(id: string, status: Order["status"]): Promise<void> {
    const { rowCount } = await this.db.query("update orders set status = $2 where id = $1", [id, status]);
    if (rowCount === 0) {
      throw new Error(`order ${id} does not exist`);
    }
  }
}

/** Adds the orders to today's archive file, and returns how many it then holds. */
export async function archiveOrders(directory: string, orders: Order[]): Promise<number> {
  const path = join(directory, `orders-${new Date().toISOString().slice(0, 10)}.json`);
  let archived: Order[] = [];
  try {
    archived = JSON.parse(await readFile(path, "utf8"));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") {
      throw error;
    }
    await mkdir(directory, { recursive: true });
  }
  archived.push(...orders.filter((order) => order.status !== "placed"));
  await writeFile(path, JSON.stringify(archived, null, 2));
  return archived.length;
}
