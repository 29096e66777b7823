// Each module below draws its own part of the page from the state (store.js), and sends its own requests (link/api.js).

import "./double-tap.js";
import "./cards/banner.js";
import "./cards/coach.js";
import "./cards/game.js";
import "./cards/gantry.js";
import "./cards/library.js";
import "./cards/lichess.js";
import "./cards/lichess-dialog.js";
import "./cards/moves.js";
import "./cards/new-game.js";
import "./cards/notes.js";
import "./cards/puzzles.js";
import "./cards/replay.js";
import "./cards/review.js";
import "./cards/sensors.js";
import "./cards/speech.js";
import "./table/doubts.js";
import "./table/felt.js";
import "./table/keyboard.js";
import "./table/marks.js";
import "./table/pieces.js";
import "./table/pointer.js";
import "./table/seats.js";
import { connect } from "./link/connect.js";
import { receive } from "./store.js";

connect(receive);
