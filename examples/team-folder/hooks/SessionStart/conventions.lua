add_context("In this repository, migrations are added and never edited.")
