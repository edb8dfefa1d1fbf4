"""What the models of ratings and of stars share: features, learners and forecasts over ordered levels."""
