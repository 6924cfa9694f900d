# SCID's part of index.py, for version 4.7 on Linux.
#
#   tkscid index.tcl import BASE GAMES.pgn
#   tkscid index.tcl search BASE JOBS.tsv     prints the CPU seconds and the count of each search
lassign $argv task name input

if {$task eq "import"} {
    set database [sc_base create SCID4 $name]
    sc_base import $database $input
    sc_base close $database
    exit
}
set database [sc_base open SCID4 $name]

# The time that this process has had on a processor. The kernel adds to it when the process sleeps.
proc nanoseconds {} {
    after 1
    set statistics [open /proc/self/schedstat]
    scan [gets $statistics] %ld time
    close $statistics
    return $time
}

# Each kind of man may stand in this range of counts, unless the further arguments say otherwise.
proc by_material {range args} {
    set counts {}
    foreach side {w b} {
        foreach kind {q r b n p} { lappend counts -$side$kind $range }
    }
    sc_search material -filter RESET -range {0 999} {*}$counts {*}$args
}

proc rook_ending {_} { by_material {0 0} -wr {1 1} -br {1 1} -wp {0 8} -bp {0 8} }
proc outpost {_} { by_material {0 9} -patt {1 wn d 5} -patt {1 bp d 6} -patt {1 bp e 5} }
proc white {text} { sc_filter search $::database dbfilter header -filter RESET -white $text }
proc board {fen} {
    sc_game startBoard $fen
    sc_filter search $::database dbfilter board nocache
}
proc tree {fen} {
    board $fen
    sc_tree stats $::database dbfilter
}

set jobs [open $input]
while {[gets $jobs job] > 0} {
    set best Inf
    for {set round 0} {$round < 3} {incr round} {
        set before [nanoseconds]
        {*}[split $job \t]
        set best [expr {min($best, ([nanoseconds] - $before) / 1e9)}]
    }
    puts "$best [sc_filter count $database dbfilter]"
}
exit
