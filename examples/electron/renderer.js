/* global document, window */
const [heading] = document.getElementsByTagName("h1");
const [list] = document.getElementsByTagName("ol");

document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", async (event) => {
  event.preventDefault();
  const file = event.dataTransfer?.files[0];
  if (!file || list.ariaBusy === "true") return;

  list.ariaBusy = "true";
  list.replaceChildren();
  heading.textContent = file.name;
  try {
    await window.split(await file.text(), ({ text }) => {
      list.appendChild(document.createElement("li")).textContent = text;
    });
  } catch (error) {
    heading.textContent = String(error);
  } finally {
    list.ariaBusy = "false";
  }
});
