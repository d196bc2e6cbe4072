// An answer that this browser still holds did not make it, unless the server says that it has it.
import { Answers } from "./answers.js";
import { fill, notice } from "../lib/dom.js";

const place = document.getElementById("lost-answers");
const answers = new Answers(place.dataset.sitting, 0);

await answers.send();
if (answers.refused.size) {
  const lost = [...answers.refused].join(", ");
  fill(place, notice(`Your last change to question ${lost} did not reach us in time, so it does not count. Tell your teacher.`, "bad"));
}
