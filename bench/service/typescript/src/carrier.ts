export interface Parcel {
  weightGrams: number;
  postcode: string;
  express?: boolean;
}

export interface Quote {
  service: string;
  cents: number;
  days: number;
}

export class CarrierError extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
    this.name = "CarrierError";
  }
}

const MAX_ATTEMPTS = 3;

const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

async function request(path: string, init: RequestInit = {}): Promise<Response> {
  const token = process.env.CARRIER_TOKEN;
  if (!token) {
    throw new Error("CARRIER_TOKEN is not set");
  }
  const base = process.env.CARRIER_URL ?? "https://carrier.example.test";
  for (let attempt = 1; ; attempt++) {
    const response = await fetch(`${base}${path}`, {
      ...init,
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
    });
    if (response.status !== 429 || attempt === MAX_ATTEMPTS) {
      return response;
    }
    const seconds = Number(response.headers.get("retry-after") ?? attempt);
    await sleep(seconds * 1000 + Math.random() * 250);
  }
}

/** Returns the cheapest quote that is fast enough for the parcel. */
export async function bestQuote(parcel: Parcel): Promise<Quote> {
  const response = await request("/quotes", { method: "POST", body: JSON.stringify(parcel) });
  if (!response.ok) {
    throw new CarrierError(`quote failed: ${await response.text()}`, response.status);
  }
  const { quotes } = (await response.json()) as { quotes: Quote[] };
  const [best] = quotes.filter((quote) => !parcel.express || quote.days <= 1).sort((a, b) => a.cents - b.cents);
  if (!best) {
    throw new CarrierError(`no service to ${parcel.postcode}`, 422);
  }
  return best;
}

export async function trackParcel(code: string): Promise<string | null> {
  const response = await request(`/parcels/${encodeURIComponent(code)}`);
  if (response.status === 404) {
    return null;
  }
  if (!response.ok) {
    throw new CarrierError("tracking failed", response.status);
  }
  const { events } = (await response.json()) as { events: { state: string }[] };
  return events.at(-1)?.state ?? "registered";
}
