from halfspec._cli.solve import check as check
