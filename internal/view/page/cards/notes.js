// What a person should know or do, though the board goes on.

import { fillList, show } from "../dom.js";
import { onState } from "../store.js";

onState(({ tasks, problems, remarks }) => {
  fillList("#tasks", tasks);
  fillList("#problems", problems);
  fillList("#remarks", remarks);
  show("#to-do", tasks.length);
  show("#notes", tasks.length + problems.length + remarks.length);
});
