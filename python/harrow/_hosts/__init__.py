"""An adapter for each library that `accelerate` serves. Each lists its `PATCHES`."""
