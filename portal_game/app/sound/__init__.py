"""Sound: `recipes` make it, `cues` say when and where, `hearing` finds its way to the ears, `mixer` adds it up."""
