//! Finds the wins and the dead ends of a story.
