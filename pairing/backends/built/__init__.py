"""Installation puts one extension module here for each curve that has a native core."""
