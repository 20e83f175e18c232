import { useEffect, useState } from "react";

const ADDRESS = "http://localhost/notes";

export function Notes() {
  const [notes, setNotes] = useState();
  const [title, setTitle] = useState("");
  const [isSaving, setSaving] = useState(false);

  useEffect(() => {
    fetch(ADDRESS)
      .then((response) => response.json())
      .then(setNotes);
  }, []);

  async function save(event) {
    event.preventDefault();
    setSaving(true);
    const response = await fetch(ADDRESS, { method: "POST", body: JSON.stringify({ title: title.trim() }) });
    setNotes([...notes, await response.json()]);
    setTitle("");
    setSaving(false);
  }

  if (!notes) return <progress aria-label="Loading" />;
  return (
    <form onSubmit={save}>
      <ul>
        {notes.map((note) => (
          <li key={note.id}>{note.pinned ? <strong>{note.title}</strong> : note.title}</li>
        ))}
      </ul>
      <input aria-label="Title" value={title} onChange={(event) => setTitle(event.target.value)} />
      <button type="submit" disabled={isSaving || title === ""}>
        Add
      </button>
      {isSaving && <progress aria-label="Saving" />}
    </form>
  );
}
