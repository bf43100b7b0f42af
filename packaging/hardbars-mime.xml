<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/vnd.recordare.musicxml">
    <comment>Compressed MusicXML score</comment>
    <glob pattern="*.mxl"/>
  </mime-type>
  <mime-type type="application/vnd.recordare.musicxml+xml">
    <comment>MusicXML score</comment>
    <glob pattern="*.musicxml"/>
  </mime-type>
  <mime-type type="application/x-musescore">
    <comment>MuseScore score</comment>
    <glob pattern="*.mscz"/>
  </mime-type>
  <mime-type type="application/x-musescore+xml">
    <comment>Uncompressed MuseScore score</comment>
    <glob pattern="*.mscx"/>
  </mime-type>
  <mime-type type="application/mei+xml">
    <comment>MEI score</comment>
    <glob pattern="*.mei"/>
  </mime-type>
  <mime-type type="text/x-humdrum">
    <comment>Humdrum kern score</comment>
    <glob pattern="*.krn"/>
  </mime-type>
</mime-info>
