import { render, screen, waitFor } from "@testing-library/react";
import userEvent from "@testing-library/user-event";
import { HttpResponse, http } from "msw";
import { setupServer } from "msw/node";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Notes } from "./notes.jsx";

const server = setupServer(
  http.get("http://localhost/notes", () => HttpResponse.json([{ id: "1", title: "Call home", pinned: true }])),
  http.post("http://localhost/notes", () => HttpResponse.json({ id: crypto.randomUUID(), title: "Buy tea" })),
);
beforeAll(() => server.listen());
afterAll(() => server.close());

test("shows the notes once they have loaded", async () => {
  render(<Notes />);
  expect(screen.getByLabelText("Loading")).toBeTruthy();
  await screen.findByText("Call home");
});

test("adds a note", async () => {
  render(<Notes />);
  await userEvent.type(await screen.findByLabelText("Title"), "Buy tea ");
  await userEvent.click(screen.getByText("Add"));
  await waitFor(() => expect(screen.getAllByRole("listitem")).toHaveLength(2));
});
