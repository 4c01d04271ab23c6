"""A matchday's way from open to played: `lock`, `play` and `finish`. A `ruling` or a `void` mends it."""
