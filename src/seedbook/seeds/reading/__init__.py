"""From the files in the seeds' folder to seeds and their excerpts."""
