"""All that is known of earlier releases' sessions. Opening one brings it to the current format."""
