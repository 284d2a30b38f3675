"""From measured curves to sentences, a figure and a page. Nothing here knows of margins or of theorems."""
