"""What every job stands on: the codec, reports, and the loading of users' extensions."""
