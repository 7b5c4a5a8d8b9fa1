"""Reading the files of GURPS Character Sheet."""
