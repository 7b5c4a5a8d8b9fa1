"""Controls for the verbs that GURPS and Storypath share."""
