"""The extensions of score files. The window needs them before it has loaded any reader."""

MUSICXML = (".musicxml", ".xml", ".mxl")
KERN = (".krn", ".kern")
MIDI = (".mid", ".midi", ".rmi")
MUSESCORE = (".mscz", ".mscx")
CONVERTED = (".mei", ".abc", *MUSESCORE)  # to MusicXML, by another library or program
SUFFIXES = (*MUSICXML, *KERN, *MIDI, *CONVERTED)
PAGES = (".pdf", ".png", ".jpg", ".jpeg")  # pictures of music, whose notes have to be recognised
PUPIL_FILE = ".hardbars"  # scores and marks that a teacher has exported
