import { catchSignals } from "./signals.ts";

// Loading the commands takes a while, and a signal meanwhile must still give its exit code and its document.
catchSignals();
void import("./main.ts");
