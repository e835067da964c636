"""The Japanese confidence detector (patent CN102375818), as published and as mended."""
