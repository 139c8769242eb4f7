"""Records a run by rewriting its code, and answers questions about any step of it. See docs/internals/recorder.md."""
