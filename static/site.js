// Every page: sortable tables, and a #live part that follows the server.

import { follow } from "./live.js";
import { makeSortable } from "./sort.js";

const live = document.getElementById("live");
if (live) follow(live);
makeSortable(document);
